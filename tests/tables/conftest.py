import pytest

from nbfreq_desktop.tables import ImportOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file, with the given import options."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, ImportOptions(**options))

    return read


@pytest.fixture
def contents():
    """A table as {name: cells}: numbers, with None for unused cells, or else texts."""

    def cells(column):
        if column.kind != "number":
            return column.texts().tolist()
        return [None if value != value else value for value in column.numbers().tolist()]

    return lambda table: {column.name: cells(column) for column in table.columns}
