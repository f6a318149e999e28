def patch(variant, sessions):
    start, end = ({"dateTime": f"2026-03-18T{hour}:00:00.000Z"} for hour in (14, 15))
    event = {"id": "visit", "subject": "Site visit", "start": start, "end": end, "attendees": []}
    state = sessions["mail"].read().current_state
    sessions["mail"].set_current({**state, "events": [event]})
