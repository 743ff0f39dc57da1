"""The CPU time of a review, at the default effort and with a warm cache."""

import argparse
import statistics
import time

import klondike


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=["turn1", "turn3", "vegas3"])
    parser.add_argument("--deals", type=int, default=10)
    given = parser.parse_args()
    for variant in given.variants:
        seconds = []
        for seed in range(given.deals + 1):
            game = klondike.play(klondike.deal(seed), variant, "simple")
            start = time.process_time()
            klondike.review(game)
            seconds.append(time.process_time() - start)
        del seconds[0]  # which loads the kernels
        print(f"{variant}: median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
