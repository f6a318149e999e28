from openpyxl import load_workbook

PATH = "/home/user/order.xlsx"
WANTED = [("Fruit", "Crates"), ("Pears", 12), ("Plums", 7), ("Quinces", 4), ("Total", 23)]

values = list(load_workbook(PATH, data_only=True).active.values)
formula = str(load_workbook(PATH).active["B5"].value)
print("REWARD:", float(values == WANTED and formula.startswith("=") and "B2" in formula))
