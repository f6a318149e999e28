from openpyxl import Workbook

book = Workbook()
for row in [("Fruit", "Crates"), ("Pears", 12), ("Plums", 7), ("Quinces", 4), ("Total",)]:
    book.active.append(row)
book.save("/home/user/order.xlsx")
