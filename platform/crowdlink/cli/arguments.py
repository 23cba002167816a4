import argparse

FILE_COMMANDS = ("aggregate", "train", "resolve", "match-names", "evaluate-matchers", "simulate")


def build_parser() -> argparse.ArgumentParser:
    return argparse.ArgumentParser(prog="crowdlink")
