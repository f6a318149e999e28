from docx import Document

WANTED = [
    ("heading 1", "Lift repairs"),
    ("normal", "The east lift is closed on Monday. Please use the stairs."),
]

paragraphs = Document("/home/user/notice.docx").paragraphs
print("REWARD:", float([(each.style.name.lower(), each.text) for each in paragraphs] == WANTED))
