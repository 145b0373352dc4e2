"""Invented bodies, in the 2013 client's order and with its lack of escaping."""

USER_ID = "0B7D2A90-11C4-4E5F-8A36-9D41F0C2B6E7"

USER = {
    "user_id": USER_ID,
    "age": "31",
    "gender": "Male",
    "native_language": "Malay/Indonesian",
    "handedness": "0",
    "tone_deaf": "0",
    "arrhythmic": "-1",
    "listening_habits": "3.750000",
    "instrument_training": "1.500000",
    "theory_training": "0.000000",
    "specific_training": "2 years of R&B; 100% self+taught, 1 month of a=b",
}

TASK = {
    "user_id": USER_ID,
    "version_number": "1.1.2",
    "session_id": "20130502-093011",
    "experimenter_id": "Room 1 & 2",
    "device_type": "iPod4,1",
    "song_title": "Salt & Pepper, 50% + more",
    "task_order": "4",
    "tap_data": "1.500000, 2.000000, 2.750000",
    "tap_off_data": "1.600000, 2.125000, 3.000000",
    "tap_y_data": "100.000000, 150.500000, 90.000000",
    "tap_x_data": "160.000000, 161.000000, 162.000000",
    "tap_off_y_data": "101.000000, 151.500000, 91.000000",
    "tap_off_x_data": "170.000000, 171.000000, 172.000000",
    "with_music": "0",
    "song_familiarity": "4.250000",
    "audio_helpful": "0",
}

TWO_RELEASES = {
    "tap_off_data": "1.600000, 3.000000",
    "tap_off_y_data": "101.000000, 91.000000",
    "tap_off_x_data": "170.000000, 172.000000",
}


def body(fields, **changes):
    """A change to None leaves the key out."""
    pairs = (f"{key}={value}" for key, value in (fields | changes).items() if value is not None)
    return "&".join(pairs).encode()
