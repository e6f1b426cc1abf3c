from zipfile import ZipFile


def copy_zip_with_changes(path, changes):
    """Copy the ZIP file `path`, replacing the members in `changes`; None omits a member."""
    copy_path = path.with_name("altered.zip")
    with ZipFile(path) as original, ZipFile(copy_path, "w") as archive:
        members = {name: original.read(name) for name in original.namelist()} | changes
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return copy_path
