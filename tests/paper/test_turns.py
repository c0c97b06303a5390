import pytest

from defecteval.paper.turns import Turns


def test_two_lanes_work_from_opposite_ends_and_take_each_notebook_once():
    turns, others = Turns(6), []
    with turns.take() as long_one:
        for _ in range(3):
            with turns.take() as position:
                others.append(position)
    with turns.take() as fifth, turns.take() as sixth:
        assert (long_one, others, fifth, sixth) == (5, [0, 1, 2], 4, 3)


def test_a_third_lane_takes_the_middle_and_a_failed_notebook_no_longer_counts():
    turns = Turns(9)
    with pytest.raises(RuntimeError), turns.take() as last, turns.take() as first, turns.take() as middle:
        raise RuntimeError
    with turns.take() as next_one:
        assert (last, first, middle, next_one) == (8, 0, 4, 7)
