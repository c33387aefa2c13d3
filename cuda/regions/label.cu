/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The largest 8-connected regions of a mask, by union-find over the runs of
 * ones in its words. A region's root is its lowest label, whatever order the
 * threads run in. The kernels run in the order given here, a thread a word.
 */

#include "core/image_args.h"
#include "regions/box.cuh"
#include "regions/label.cuh"

/// The lowest run of ones.
DEVICE uint32_t first_run(uint32_t bits) { return bits & ~(bits + (bits & -bits)); }

/// Calls visit(label, run) for each run of a mask word.
template <class Visit> DEVICE void for_runs(const CUDAMask &mask, int word, Visit visit)
{
    uint32_t label = word * LABELS_PER_WORD;

    for (uint32_t bits = word < mask.words * mask.height ? mask.bits[word] : 0; bits; bits ^= first_run(bits))
        visit(label++, first_run(bits));
}

DEVICE void unite(uint32_t *parent, uint32_t a, uint32_t b)
{
    // If another thread re-parents the higher root first, go on from where that points.
    while ((a = find_root(parent, a)) != (b = find_root(parent, b))) {
        const uint32_t high = greater(a, b);
        b = lesser(a, b);
        a = atomic_min(&parent[high], b);
        if (a == high)
            break;
    }
}

/// Calls join(label, other) for the earlier runs that each run of a word touches.
template <class Join> DEVICE void for_contacts(const CUDAMask &mask, int word, Join join)
{
    const int column = word % mask.words, above = word - mask.words;

    for_runs(mask, word, [&](uint32_t label, uint32_t run) {
        const auto bit = [&](int of, int n) { return of >= 0 && mask.bits[of] >> n & 1; };
        const bool at_left = column && run & 1, at_right = column + 1 < mask.words && run >> 31;
        // Around a corner of four words, the joins that the other three make are not made again.
        const bool to_left = at_left && !(bit(above, 0) && bit(above - 1, 31));
        const bool to_upper_left = at_left && !bit(above, 0) && !bit(word - 1, 31);
        const bool to_upper_right = at_right && !bit(above, 31) && !bit(word + 1, 0);
        const int neighbour[4] = {word - 1, above - 1, above, above + 1};
        const uint32_t touched[4] = {(uint32_t)to_left << 31, (uint32_t)to_upper_left << 31, run | run << 1 | run >> 1,
                                     to_upper_right};

#pragma unroll
        for (int i = 0; i < 4; i++) {
            if (touched[i] && (!i || above >= 0))
                for_runs(mask, neighbour[i], [&](uint32_t other, uint32_t other_run) {
                    if (other_run & touched[i])
                        join(label, other);
                });
        }
    });
}

/// Labels the runs, and joins those of the block. That is far quicker in shared memory.
KERNEL(regions_label, JoinArgs, CUDA_THREADS)
{
    struct Forest {
        uint32_t parent[CUDA_THREADS * LABELS_PER_WORD];
    };
    SHARED(Forest, own);
    const Regions r = either(a.of, block_y());
    const int word = global_id();
    const uint32_t first = block_x() * CUDA_THREADS * LABELS_PER_WORD;

    for_runs(r.mask, word, [&](uint32_t label, uint32_t run) {
        CUDABox box = {};
        add_bits(box, run, word % r.mask.words * 32, word / r.mask.words);
        r.box[label] = box;
        own.parent[label - first] = label - first;
    });
    sync_block();
    for_contacts(r.mask, word, [&](uint32_t label, uint32_t other) {
        if (other >= first)
            unite(own.parent, label - first, other - first);
    });
    sync_block();
    for_runs(r.mask, word,
             [&](uint32_t label, uint32_t) { r.parent[label] = first + find_root(own.parent, label - first); });
}

/// Joins across blocks.
KERNEL(regions_join, JoinArgs, CUDA_THREADS, 1)
{
    const Regions r = either(a.of, block_y());

    if (thread_id() > r.mask.words)
        return;
    for_contacts(r.mask, global_id(), [&](uint32_t label, uint32_t other) {
        if (other / (CUDA_THREADS * LABELS_PER_WORD) < (uint32_t)block_x())
            unite(r.parent, label, other);
    });
}

KERNEL(regions_merge, LabelArgs, CUDA_THREADS)
{
    if (global_id() < LABEL_MAX_REGIONS)
        a.list->largest[global_id()] = 0;
    if (!global_id())
        a.list->rest = {};
    for_runs(a.regions.mask, global_id(), [&](uint32_t label, uint32_t) {
        const uint32_t root = find_root(a.regions.parent, label);
        if (root != label)
            atomic_merge(&a.regions.box[root], a.regions.box[label]);
    });
}

/// Each place in the list keeps the larger key and hands the smaller on, so the list ends up sorted.
KERNEL(regions_rank, LabelArgs, CUDA_THREADS)
{
    for_runs(a.regions.mask, global_id(), [&](uint32_t label, uint32_t) {
        if (a.regions.parent[label] != label || a.regions.box[label].area < a.min_area)
            return;
        uint64_t key = (uint64_t)a.regions.box[label].area << 32 | ~label;
        const int places = key > load_live(&a.list->largest[a.max_regions - 1]) ? a.max_regions : 0;
        for (int i = 0; i < places && key; i++)
            key = lesser(key, atomic_max(&a.list->largest[i], key));
        if (key)
            atomic_merge(&a.list->rest, a.regions.box[~(uint32_t)key]);
    });
}

DEVICE void list_boxes(const LabelArgs &a)
{
    const uint64_t key = a.list->largest[thread_id()];
    const auto enlarged = [&](CUDABox b) {
        const int n = a.log2_scale;
        return b.area ? CUDABox{~(~b.not_x1 << n), ~(~b.not_y1 << n), ((b.x2 + 1) << n) - 1, ((b.y2 + 1) << n) - 1,
                                b.area << 2 * n}
                      : CUDABox{};
    };

    a.list->box[thread_id()] = enlarged(key ? a.regions.box[~(uint32_t)key] : CUDABox{});
    if (!thread_id())
        a.list->rest = enlarged(a.list->rest);
}

/// Lists the boxes, and takes the regions that are too small out of the mask.
KERNEL(regions_finish, LabelArgs, CUDA_THREADS)
{
    const Regions &r = a.regions;

    if (global_id() < LABEL_MAX_REGIONS)
        list_boxes(a);
    if (!a.erases)
        return;
    for_runs(r.mask, global_id(), [&](uint32_t label, uint32_t run) {
        if (r.box[find_root(r.parent, label)].area < a.min_area)
            r.mask.bits[global_id()] &= ~run;
    });
}
