/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What the columns of a file of boxes mean.
 */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"

#include "regions/box_columns.h"

/// In lower case, with letters and digits only, and without a leading bb, bbox or box.
static const char *const role_names[BOX_NB_ROLES] = {
    [BOX_FRAME]      = "frame,frameid,frameno,framenum,framenumber,frameidx,frameindex",
    [BOX_ID]         = "id,track,trackid,trackerid,objectid,objid",
    [BOX_LEFT]       = "left,x1,xmin,minx,xtl",
    [BOX_TOP]        = "top,y1,ymin,miny,ytl",
    [BOX_WIDTH]      = "width,w",
    [BOX_HEIGHT]     = "height,h",
    [BOX_CONFIDENCE] = "confidence,conf,score",
    [BOX_CLASS]      = "class,classid,cls,category,categoryid",
    [BOX_RIGHT]      = "right,x2,xmax,maxx,xbr",
    [BOX_BOTTOM]     = "bottom,y2,ymax,maxy,ybr",
    [BOX_CENTRE_X]   = "cx,xc,xcenter,xcentre,centerx,centrex",
    [BOX_CENTRE_Y]   = "cy,yc,ycenter,ycentre,centery,centrey",
};

CUDABoxColumns ff_cuda_usual_columns(int is_yolo)
{
    if (is_yolo)
        return (CUDABoxColumns){
            {[BOX_CLASS] = 1, [BOX_CENTRE_X] = 2, [BOX_CENTRE_Y] = 3, [BOX_WIDTH] = 4, [BOX_HEIGHT] = 5}};
    return (CUDABoxColumns){{1, 2, 3, 4, 5, 6, 7, 8}};
}

static void simplify(char name[32], const CUDAField *field)
{
    const char *rest = name;
    int length       = 0;

    for (int i = 0; i < field->length && length < 31; i++)
        if (av_isdigit(field->text[i]) || av_tolower(field->text[i]) != av_toupper(field->text[i]))
            name[length++] = av_tolower(field->text[i]);
    name[length] = 0;
    if (av_strstart(name, "bbox", &rest) || av_strstart(name, "bb", &rest) || av_strstart(name, "box", &rest))
        memmove(name, rest, strlen(rest) + 1);
}

const char *ff_cuda_name_columns(CUDABoxColumns *c, int is_yolo, const CUDAField *names, int count)
{
    const CUDABoxColumns usual = ff_cuda_usual_columns(is_yolo);
    int plain[2]               = {0};

    *c = (CUDABoxColumns){0};
    for (int column = count; column; column--) { // of two with one name, the first counts
        char name[32];

        simplify(name, &names[column - 1]);
        for (int role = 0; role < BOX_NB_ROLES; role++)
            if (*name && av_match_name(name, role_names[role]) && strcmp(name, "all") != 0)
                c->of[role] = column;
        if (av_match_name(name, "x,y"))
            plain[*name == 'y'] = column;
    }
    // A plain x or y is what the form has in that place; but beside a left and a top it is MOT's place in the world.
    for (int axis = 0; axis < 2; axis++)
        if (!c->of[BOX_LEFT + axis] && !c->of[BOX_CENTRE_X + axis])
            c->of[(is_yolo ? BOX_CENTRE_X : BOX_LEFT) + axis] = plain[axis];
    for (int role = 0; role < BOX_NB_ROLES; role++)
        c->are_named |= c->of[role] && c->of[role] != usual.of[role];
    if (!c->are_named) // names in another language, or none that are known, leave the usual order
        *c = usual;
    for (int axis = 0; axis < 2; axis++) {
        const int *of = c->of + axis;

        if (!(of[BOX_WIDTH] && (of[BOX_LEFT] || of[BOX_CENTRE_X])) && !(of[BOX_LEFT] && of[BOX_RIGHT]))
            return "the header must name left and top with width and height or right and bottom; or cx, cy, w and h";
    }
    return is_yolo || c->of[BOX_FRAME] ? NULL : "the header names no column frame";
}
