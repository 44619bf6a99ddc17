"""This script measures the CPU time of an exam of a thousand questions, and lets each built-in level sit it.

Run: python -m benchmarks.apps.exam
"""

from time import process_time

import cluesat

if __name__ == "__main__":
    start = process_time()
    exam = cluesat.exam(1000)
    print(f"{len(exam):,} questions: {process_time() - start:.1f} s of CPU")
    for level in cluesat.Level:
        replies = {one.id: cluesat.Notebook(one.game, level)[one.card, one.place].value for one in exam}
        rows = cluesat.grade(exam, replies).rows
        print(f"{level} scores: {', '.join(f'{row.level} {row.right} of {row.questions}' for row in rows)}")
