from autopilot.timing.lag import MAX_LAG_FRAMES, LagMeter


def meter_after(delays, **options):
    meter = LagMeter(**options)
    for number, delay in enumerate(delays, 1):
        meter.pressed(100 * number, game_is_waiting=True)
        meter.changed(100 * number + delay)
    return meter


def test_lag_errs_long_until_it_is_measured():
    assert meter_after([]).frames == meter_after([2]).frames == MAX_LAG_FRAMES


def test_slow_answers_and_one_coincidence_do_not_move_the_estimate():
    assert meter_after([30, 10, 1, 10, 25, 10]).frames == 10


def test_measurement_replaces_a_stale_profile():
    assert meter_after([], known_frames=4).frames == 4
    assert meter_after([28, 28, 28], known_frames=4).frames == 28


def test_the_effect_of_an_earlier_press_is_not_credited_to_a_later_one():
    meter = LagMeter()
    for start in (100, 200, 300):
        meter.pressed(start, game_is_waiting=True)
        meter.pressed(start + 20, game_is_waiting=True)
        meter.changed(start + 22)
    assert not meter.measured


def test_one_slow_answer_is_not_taken_for_the_captures_lag():
    assert [meter_after(delays).capture_frames for delays in ([36], [36, 15], [16, 15])] == [None, None, 12]


def test_a_burst_of_presses_under_a_long_lag_does_not_shorten_it():
    meter = LagMeter(37)
    presses = range(100, 1000, 18)
    for frame, is_press in sorted([(frame, True) for frame in presses] + [(frame + 37, False) for frame in presses]):
        if is_press:
            meter.pressed(frame, game_is_waiting=True)
        else:
            meter.changed(frame)
    assert meter.frames == 37
