"""pass_persist.py ENTRY CELLS PIDFILE: serves the cells, with every answer worked out in advance."""

import bisect
import os
import sys


def arcs(name: str) -> list[int]:
    return [int(arc) for arc in name.strip(".").split(".")]


def main(entry: str, cells: str, pid_file: str) -> None:
    names: list[str] = []
    answers: list[bytes] = []
    with open(cells, encoding="ascii") as lines:
        for line in lines:
            column, index, kind, value = line.split(" ", 3)
            names.append(f"{entry}.{column}.{index}")
            answers.append(f"{names[-1]}\n{kind}\n{value}".encode())
    answers.append(b"NONE\n")
    order = [arcs(name) for name in names]
    places = {f"{name}\n".encode(): place for place, name in enumerate(names)}
    with open(pid_file, "w", encoding="ascii") as file:
        print(os.getpid(), file=file)

    read = sys.stdin.buffer.readline
    while command := read().strip():
        if command == b"PING":
            os.write(1, b"PONG\n")
            continue
        asked = read()
        place = places.get(asked, -1)
        if command == b"getnext":
            place = place + 1 if place >= 0 else bisect.bisect(order, arcs(asked.decode().strip()))
        os.write(1, answers[place])


main(*sys.argv[1:])
