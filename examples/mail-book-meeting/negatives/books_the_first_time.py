def solve(variant, page):
    page.get_by_role("link", name="Calendar").click()
    page.get_by_role("button", name="New event on Tuesday, March 17, 2026").click()
    page.get_by_label("Title").fill("Site visit")
    page.get_by_label("Attendees").fill("ada@studio.example")
    page.get_by_label("Start time").fill("10:00")
    page.get_by_role("button", name="Save").click()
