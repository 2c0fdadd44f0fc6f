"""What is kept in SQLite, and the one way to open, verify, upgrade and back it up.

A kind of file is a value, its `Schema`: a name, its tables, and a step from each older format to the next. Everything
else here serves every kind alike. To store something new, describe it:

    class Field(NamedTuple):
        id: str
        name: str

    FIELDS = Table("fields", Field, key="id")
    ATLAS = Schema("atlas.sqlite", b"TkAt", (FIELDS,), upgrades=(), backup_word="atlas", advice="restore it")

    database = Database(folder, ATLAS)
    database.create()
    with database.writing() as connection:
        FIELDS.insert(connection, [Field("quarry", "The quarry")])
    back_up(database, "import")
"""
