"""Finding the one place in which two versions of a text differ."""

_CLOSE_ENOUGH = 128


def shared_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes match at the start and at the end, or a little less. Bisects with memcmp."""
    view, matches_at = memoryview(old), new.startswith
    old_size, new_size = len(old), len(new)
    head, most = 0, min(old_size, new_size)
    while most - head > _CLOSE_ENOUGH:
        middle = (head + most) // 2
        if matches_at(view[head:middle], head):
            head = middle
        else:
            most = middle
    tail, most = 0, min(old_size, new_size) - head
    # Most changes are short, so the first guess is that this one ends soon after it began.
    middle = most - 2 * _CLOSE_ENOUGH if most > 4 * _CLOSE_ENOUGH else most // 2
    while most - tail > _CLOSE_ENOUGH:
        if matches_at(view[old_size - middle : old_size - tail], new_size - middle):
            tail = middle
        else:
            most = middle
        middle = (tail + most) // 2
    return head, tail
