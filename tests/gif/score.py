"""Usage: score.py SOURCE RESULT

Prints the mean and the worst SSIMULACRA 2 of the frames RESULT-NN.png, against SOURCE-NN.png.
This package scored the peers. It treats a picture's edges otherwise than libjxl, and may differ by a point.
"""

import sys
from pathlib import Path
from statistics import mean

from ssimulacra2 import compute_ssimulacra2


def main(source: str, result: str) -> None:
    frames = Path().glob(f"{source}-*.png")
    scores = [compute_ssimulacra2(frame, frame.name.replace(source, result)) for frame in frames]
    print(f"{mean(scores):.2f} {min(scores):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
