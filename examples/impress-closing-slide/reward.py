from pptx import Presentation

titles = [slide.shapes.title for slide in Presentation("/home/user/talk.pptx").slides]
texts = [title and title.text.strip() for title in titles]
print("REWARD:", float(texts == ["Keeping bees", "The first year", "Any questions?"]))
