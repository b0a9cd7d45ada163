"""A small line-based game in Spanish. With a file's name, it logs there all that is typed."""

import sys
from pathlib import Path

PATIO = "Estás en el patio de una torre pequeña. Aquí hay una llave. La puerta queda al norte."
ANSWERS = {
    "mirar": PATIO,
    "coger llave": "Coges la llave. ¡Qué fría está!",
    "norte": "La llave gira y entras en un salón lleno de arañas. Aquí hay un cofre.",
    "abrir cofre": "Dentro está la corona del último rey.",
}
WAY = ["coger llave", "norte", "abrir cofre"]


def main():
    done = 0
    print(PATIO)
    while done < len(WAY):
        line = input("> ").strip()
        for log in sys.argv[1:]:
            with Path(log).open("a", encoding="utf-8") as file:
                print(line, file=file)
        if line == WAY[done]:
            done += 1
            print(f"{ANSWERS[line]}\nPuntos: {10 * done}")
        else:
            print(PATIO if line == "mirar" else "No puedes hacer eso.")
    input("¡Has ganado! Pulsa Intro. ")


if __name__ == "__main__":
    main()
