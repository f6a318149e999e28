ROUTES = [
    "/",
    "/folder/work",
    "/shared",
    "/recent",
    "/starred",
    "/trash",
    "/storage",
    "/search?q=notes",
    "/folder/missing",
]

SEED = {
    "users": {
        "me": {"name": "Ada Park", "email": "ada@example.com"},
        "ben": {"name": "Ben Ortiz", "email": "ben@example.com"},
        "cy": {"name": "Cy Moreau", "email": "cy@example.com"},
    },
    "currentUser": {"id": "me"},
    "items": {
        "work": {"name": "Work", "type": "folder"},
        "drafts": {"name": "Drafts", "type": "folder", "parentId": "work"},
        "plan": {"name": "Plan", "type": "doc", "parentId": "work", "content": "Dig first"},
        "notes": {
            "name": "notes.txt",
            "content": "Call the nursery",
            "size": 16,
            "sharedWith": [{"userId": "ben", "role": "viewer"}],
            "addedByTask": 7,
        },
        "report": {"name": "Report.pdf", "size": 9000, "starred": True, "accessedAt": 2e12},
        "rota": {"name": "Rota", "type": "spreadsheet", "ownerId": "ben", "content": "a,b\n1,2"},
        "old": {"name": "Old", "type": "folder", "trashed": True},
        "inside": {"name": "inside.txt", "parentId": "old"},
        "junk": {"name": "junk.txt", "trashed": True},
    },
}
