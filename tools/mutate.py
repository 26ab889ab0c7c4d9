"""Test the checker by mutation: `python -m tools.mutate [03 10 ...]`.

Changes each model answer in small ways, and prints the mutants that still pass. Each of those
either does the same as the model answer on every valid input, or calls for another case.
"""

import ast
import copy
import signal
import sys
from collections.abc import Iterator

from mlnotes import check, exercises

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
PAIRS = "sum mean, min max, argmin argmax, minimum maximum, zeros ones, any all, std var, log exp"
NAMES = {a: b for pair in PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}


def changes(node: ast.AST) -> Iterator[ast.AST]:
    """What could stand in this node's place."""
    yield from (operator() for operator in OPERATORS.get(type(node), []))
    match node:
        case ast.Constant(bool() as value):
            yield ast.Constant(not value)
        case ast.Constant(int() | float() as value):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.BinOp(left, operator, right):
            yield from (left, right)
            if isinstance(operator, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, operator, left)
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Attribute(value, name) if name in NAMES:
            yield ast.Attribute(value, NAMES[name], ast.Load())
        case ast.Slice(lower, upper, step) if lower or upper or step:
            yield ast.Slice()
        case ast.Call(function, arguments, keywords) if any(k.arg == "axis" for k in keywords):
            yield ast.Call(function, arguments, [k for k in keywords if k.arg != "axis"])
        case ast.Call(ast.Name("abs") | ast.Attribute(_, "abs" | "sqrt"), [argument]):
            yield argument
        case ast.IfExp(_, body, otherwise):
            yield from (body, otherwise)
        case ast.AugAssign() | ast.Assign([ast.Subscript()]) | ast.Expr(ast.Call()):
            yield ast.Pass()


def mutants(source: str) -> Iterator[str]:
    tree = ast.parse(source)
    for parent in (node for statement in tree.body[0].body for node in ast.walk(statement)):
        for field, content in list(ast.iter_fields(parent)):
            children = content if isinstance(content, list) else [content]
            for i, child in enumerate(children):
                for change in changes(child):
                    changed = [*children[:i], change, *children[i + 1 :]]
                    setattr(parent, field, changed if isinstance(content, list) else change)
                    yield ast.unparse(tree)
                    setattr(parent, field, content)
    for i, statement in enumerate(tree.body[0].body):
        for change in changes(statement):
            dropped = copy.deepcopy(tree)
            dropped.body[0].body[i] = change
            yield ast.unparse(dropped)


def out_of_time(*_: object) -> None:
    raise TimeoutError


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, out_of_time)
    tried = survived = 0
    for exercise in exercises.catalog().values():
        if sys.argv[1:] and exercise.lesson not in map(int, sys.argv[1:]):
            continue
        original = ast.unparse(ast.parse(exercise.solution))
        for mutant in dict.fromkeys(mutants(exercise.solution)):
            names = exercise.model.__globals__ | {"__name__": "__main__"}
            exec(mutant, names)
            signal.setitimer(signal.ITIMER_REAL, 5, 0.2)  # a mutant may never end
            verdict = check(exercise.id, names[exercise.name])
            signal.setitimer(signal.ITIMER_REAL, 0)
            tried += 1
            if verdict.status == "passed":
                survived += 1
                for was, now in zip(original.splitlines(), mutant.splitlines()):
                    if was != now:
                        print(f"{exercise.lesson:02} {exercise.id}")
                        print(f"  - {was.strip()}\n  + {now.strip()}")
    print(f"{tried} mutants, of which {survived} pass")
