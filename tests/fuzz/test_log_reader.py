"""Whatever happens to a log's bytes, it reads as what was written or is reported as damaged."""

import struct
from zlib import crc32

from hypothesis import given, settings
from hypothesis import strategies as st

from hub.errors import Damaged
from hub.state.session import Session
from hub.store import log

FRAME = 12
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)

# Long shared pieces, so that records use the state before them in each of the ways they can.
pieces = st.sampled_from([b"a" * 70, bytes(range(256)) * 2, b"\0" * 9]) | st.binary(max_size=8)
states = st.none() | st.lists(pieces, min_size=1, max_size=5).map(b"".join)


@st.composite
def logs(draw):
    """The versions of a session, and their records."""
    versions, records = [], []
    for rev in range(draw(st.integers(1, 4))):
        previous = versions[-1] if versions and draw(st.integers(0, 3)) else None
        versions.append(Session(baseline=draw(states), current=draw(states), rev=rev))
        records.append(log.encode_record(previous, versions[-1]))
    return versions, records


def read(data):
    try:
        return list(log.replay(log.split_log(data, "the session"), "the session"))
    except Damaged as error:
        return str(error)


def splice(data, chance):
    start = chance.draw(st.integers(0, len(data)))
    end = start + chance.draw(st.integers(0, 9))
    return data[:start] + chance.draw(st.binary(max_size=9)) + data[end:]


@seeded
@given(logs())
def test_an_intact_log_reads_as_written(written):
    versions, records = written
    assert read(log.HEADER + b"".join(records)) == versions


@settings(seeded, max_examples=15)
@given(logs())
def test_no_changed_byte_passes_for_an_older_version(written):
    """Only zeros at the very end are taken for a write that a power cut interrupted."""
    versions, records = written
    data = log.HEADER + b"".join(records)
    for at, byte in enumerate(data):
        for other in {byte ^ 1, byte ^ 0x80, 0} - {byte}:
            result = read(data[:at] + bytes([other]) + data[at + 1 :])
            torn = other == 0 and at == len(data) - 1
            assert "the session" in result or (torn and result == versions[:-1]), (at, other)


@seeded
@given(logs(), st.data())
def test_a_spliced_log_never_gives_a_version_that_was_not_written(written, chance):
    versions, records = written
    result = read(splice(log.HEADER + b"".join(records), chance))
    assert "the session" in result or result == versions[: len(result)]


@seeded
@given(logs(), st.data())
def test_a_log_whose_end_was_zeroed_by_a_power_cut_keeps_its_whole_records(written, chance):
    versions, records = written
    data = log.HEADER + b"".join(records)
    cut = chance.draw(st.integers(0, len(data)))
    zeroed = data[:cut].ljust(len(data), b"\0")
    ends = [len(log.HEADER + b"".join(records[: count + 1])) for count in range(len(records))]
    if zeroed.rstrip(b"\0") == data[:-1]:
        # One zero at the end could as well be damage to an acknowledged write, so it is reported.
        assert "is damaged" in read(zeroed)
        return
    assert read(zeroed) == versions[: sum(zeroed[:end] == data[:end] for end in ends)]


@settings(seeded, max_examples=600)
@given(logs(), st.data())
def test_nonsense_under_a_valid_checksum_raises_nothing_but_damaged(written, chance):
    _, records = written
    body = splice(records[-1][FRAME:], chance)
    start = struct.pack("<II", len(body), crc32(body))
    forged = start + struct.pack("<I", crc32(start)) + body
    result = read(log.HEADER + b"".join(records[:-1]) + forged)
    assert "the session" in result or len(result) == len(records)
