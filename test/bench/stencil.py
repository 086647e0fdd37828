"""Print a matrix of 100,000 ranks with 26 neighbours each: a periodic 40 x 50 x 50 grid.

Usage: stencil.py [SEED]      with a seed, the ranks are shuffled
"""

import itertools
import random
import sys

labels = list(range(1, 100001))
if len(sys.argv) > 1:
    random.Random(sys.argv[1]).shuffle(labels)
steps = [step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)]
print("%%MatrixMarket matrix coordinate integer general\n100000 100000 2600000")
for label, (x, y, z) in zip(labels, itertools.product(range(40), range(50), range(50))):
    for a, b, c in steps:
        other = labels[(x + a) % 40 * 2500 + (y + b) % 50 * 50 + (z + c) % 50]
        print(label, other, 8 * 16 ** (a, b, c).count(0))
