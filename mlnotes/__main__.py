"""`python -m mlnotes` is the `mlnotes` command."""

from mlnotes.cli import main

if __name__ == "__main__":
    main(prog_name="mlnotes")
