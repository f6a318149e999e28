"""Two small boards that between them have a column of every type."""

ROUTES = ["/", "/board/b2", "/board/missing", "/my-work"]


def keyed(*records):
    return {record["id"]: record for record in records}


def item(item_id, name, **values):
    return {
        "id": item_id,
        "name": name,
        "columnValues": {column: {"value": value} for column, value in values.items()},
    }


def column(kind, title, **settings):
    return {"id": kind, "title": title, "type": kind, "width": 90, "settings": settings}


LABELS = {"0": {"text": "Done", "color": "#15935F"}, "1": {"text": "Doing", "color": "#D9820B"}}
TAGS = [
    {"id": "t1", "name": "Web", "color": "#2F7DE1"},
    {"id": "t2", "name": "Print", "color": "#CF3F8F"},
]

SEED = {
    "currentUserId": "ana",
    "users": keyed({"id": "ana", "name": "Ana Reyes"}, {"id": "ben", "name": "Ben Ito"}),
    "workspaces": keyed({"id": "w1", "name": "Studio", "boardIds": ["b1", "b2"]}),
    "boards": keyed(
        {
            "id": "b1",
            "name": "Launch",
            "groupIds": ["g1", "g2"],
            "columnIds": ["status", "people", "date", "numbers"],
            "views": [
                {"id": "table", "type": "table", "name": "Table", "isDefault": True},
                {"id": "kanban", "type": "kanban", "name": "Kanban", "statusColumnId": "status"},
            ],
        },
        {
            "id": "b2",
            "name": "Press",
            "groupIds": ["g3"],
            "columnIds": ["timeline", "text", "dropdown", "tags"],
        },
    ),
    "columns": keyed(
        column("status", "Status", labels=LABELS),
        column("people", "Owner"),
        column("date", "Due"),
        column("numbers", "Cost", unit="$", direction="left"),
        column("timeline", "Timeline"),
        column("text", "Notes"),
        column("dropdown", "Desk", options=["News", "Arts"]),
        column("tags", "Tags", options=TAGS),
    ),
    "groups": keyed(
        {"id": "g1", "title": "Now", "itemIds": ["logo", "site"]},
        {"id": "g2", "title": "Later", "itemIds": []},
        {"id": "g3", "title": "Drafts", "itemIds": ["story"]},
    ),
    "items": keyed(
        item("logo", "Logo", status=1, people=["ana"], date="2026-03-10", numbers=900),
        item("site", "Site", status=0, people=[], date="", numbers=80),
        item(
            "story",
            "Story",
            timeline={"start": "2026-03-02", "end": "2026-03-06"},
            text="Short",
            dropdown="News",
            tags=["t1"],
        ),
    ),
    "updates": keyed(
        {"id": "u1", "itemId": "logo", "authorId": "ben", "body": "<b>Bolder</b>?"},
        {"id": "u2", "itemId": "logo", "authorId": "ana", "body": "Yes", "parentUpdateId": "u1"},
    ),
    "notifications": [
        {"id": "n1", "actorId": "ben", "itemId": "story", "message": "Ben mentioned you"}
    ],
    "activityLog": [],
}


def with_ui(**ui):
    return {**SEED, "ui": ui}
