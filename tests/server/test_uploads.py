import io
import zipfile

import pytest

from hub.catalog import load_catalog
from tests.faults.kit import call
from tests.server.kit import assert_error


@pytest.fixture
def upload(http, sid):
    def upload(name, content=b"0123456789", app="gmail"):
        reply = http.post(f"/{app}/upload", params={"sid": sid}, files={"file": (name, content)})
        return reply.json()["files"][0]

    return upload


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("report.pdf", "report.pdf"),
        ("季度 报告.pdf", "季度_报告.pdf"),
        ("रिपोर्ट.pdf", "रिपोर्ट.pdf"),
        ("../../a#b?.pdf", "a_b_.pdf"),
        ("長" * 300 + ".pdf", "長" * 100 + ".pdf"),
    ],
    ids=["plain", "Chinese", "Hindi", "a path", "long"],
)
def test_an_upload_comes_back_under_its_url(http, upload, sid, name, stored):
    file = upload(name)
    assert (file["original_name"], file["stored_name"][9:], file["size"]) == (name, stored, 10)
    assert file["url"].startswith(f"/files/{sid}/")
    reply = http.get(f"/gmail{file['url']}")
    assert (reply.content, reply.headers["Content-Type"]) == (b"0123456789", "application/pdf")
    assert http.get(f"/gmail{file['url']}", headers={"Range": "bytes=2-4"}).content == b"234"


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ("filename*=UTF-8''%E6%8A%A5%20%22a%22.txt", '报 "a".txt'),
        ("FILENAME*=iso-8859-1'fr'%E9t%E9.txt", "été.txt"),
        ("filename=\"=?utf-8?B?5oqlLnR4dA==?=\"; filename*=utf-8''%E6%8A%A5.txt", "报.txt"),
        ('filename="filename*=x"', "filename*=x"),
    ],
    ids=["alone", "Latin-1", ".NET", "only a name"],
)
def test_a_file_can_be_named_by_an_extended_parameter(gmail, parameters, name):
    body = f'--x\r\nContent-Disposition: form-data; name="f"; {parameters}\r\n\r\nhi\r\n--x--\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    answer = call(f"{gmail.url}/upload?sid={gmail.sid}", body.encode(), headers=headers)
    [file] = answer.ok()["files"]
    assert (file["original_name"], call(gmail.url + file["url"]).body) == (name, b"hi")


def test_files_of_one_name_stay_apart_and_go_with_their_session(http, upload, gmail):
    urls = [f"/gmail{upload('a.txt', content)['url']}" for content in (b"one", b"")]
    assert [http.get(url).content for url in urls] == [b"one", b""]
    assert gmail.get("go").headers["X-Hub-Session"] == "unknown"
    gmail.post("delete")
    assert [http.get(url).status_code for url in urls] == [404, 404]


def test_an_uploaded_page_is_downloaded_and_never_run(hub, page, upload):
    file = upload("page.html", b"<script>alert(1)</script>", "notes")
    page.set_content(f'<a href="{hub.url}/notes{file["url"]}">Open</a>')
    with page.expect_download() as download:
        page.click("a")
    assert download.value.suggested_filename == file["stored_name"]


@pytest.mark.parametrize("route", ["upload", "files"])
def test_a_raw_upload_names_its_file_in_the_query(http, sid, route):
    reply = http.post(f"/gmail/{route}?sid={sid}&filename=a.txt", content=b"raw").json()
    assert http.get(f"/gmail{reply['url']}").content == b"raw"
    [listed] = http.get(f"/gmail/files?sid={sid}").json()["files"]
    assert (listed["name"], listed["size"], listed["url"]) == (reply["filename"], 3, reply["url"])


@pytest.mark.parametrize(
    ("content_type", "body", "cause"),
    [
        ("application/json", b"{}", "multipart"),
        ("multipart/form-data", b"", "boundary"),
        ("multipart/form-data; boundary=x", b"--x--\r\n", "no file"),
        (
            "multipart/form-data; boundary=x",
            b'--x\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\nhalf a file',
            "cut short",
        ),
    ],
)
def test_a_bad_upload_is_refused(gmail, content_type, body, cause):
    url = f"{gmail.url}/upload?sid={gmail.sid}"
    assert_error(call(url, body, headers={"Content-Type": content_type}), 400, cause)
    assert gmail.get("files").ok()["files"] == []


def test_a_default_file_is_the_apps_own_or_else_a_valid_placeholder(start_hub, copy_app, tmp_path):
    folder = copy_app("notes")
    (folder / ".mock-files/_default").mkdir(parents=True)
    (folder / ".mock-files/_default/own.txt").write_text("the app's own")
    catalog = tmp_path / "catalog.toml"
    catalog.write_text('[apps.notes]\ndefault_files = ["own.txt", "plan.docx"]')
    hub = start_hub("--apps", folder.parent, "--catalog", catalog, "--max-upload", "1k")
    files = f"{hub.url}/notes/files/_default"
    assert call(f"{files}/own.txt").body == b"the app's own"
    assert (
        "word/document.xml"
        in zipfile.ZipFile(io.BytesIO(call(f"{files}/plan.docx").body)).namelist()
    )
    assert_error(call(f"{files}/other.txt"), 404, "no file")
    assert_error(call(f"{hub.url}/notes/upload?filename=a", b"x" * 1025), 413, "--max-upload")


def test_every_default_file_of_the_catalog_is_served(http):
    linked = [(app.name, name) for app in load_catalog().values() for name in app.default_files]
    assert linked
    for app, name in linked:
        assert http.get(f"/{app}/files/_default/{name}").raise_for_status().content
