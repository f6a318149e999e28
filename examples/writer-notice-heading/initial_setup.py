from docx import Document

notice = Document()
notice.add_paragraph("Lift repairs")
notice.add_paragraph("The east lift is closed on Monday. Please use the stairs.")
notice.save("/home/user/notice.docx")
