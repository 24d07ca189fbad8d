from opconform.report.site.folder import write_files


def test_a_listing_that_an_editor_has_saved_still_names_the_sites_files(tmp_path):
    write_files(site := tmp_path / "site", [("a.html", ""), ("b.html", "")])
    listing = site / "site-files.txt"
    listing.write_text(listing.read_text().replace("\n", " \r\n\r\n"), "utf-8-sig")
    write_files(site, [("a.html", "new")])
    assert {file.name: file.read_text() for file in site.glob("*.html")} == {"a.html": "new"}
