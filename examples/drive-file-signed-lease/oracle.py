def solve(page):
    page.get_by_role("listitem", name="Lease scan 2.pdf").dblclick()
    page.get_by_role("dialog").get_by_text("N. Haddad").wait_for()
    page.get_by_role("button", name="Close").click()

    page.get_by_role("button", name="Actions for Lease scan 2.pdf").click()
    page.get_by_role("menuitem", name="Move", exact=True).click()
    page.get_by_role("radio", name="Contracts").check()
    page.get_by_role("button", name="Move", exact=True).click()

    page.get_by_role("button", name="Actions for Lease scan 1.pdf").click()
    page.get_by_role("menuitem", name="Move to trash").click()
