from pptx import Presentation

talk = Presentation()
for title in ("Keeping bees", "The first year", "TODO"):
    talk.slides.add_slide(talk.slide_layouts[5]).shapes.title.text = title
talk.save("/home/user/talk.pptx")
