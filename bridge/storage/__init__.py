"""What is kept in SQLite, and the one way to open, verify, upgrade and back it up.

A kind of file is a value, its `Schema`: a name, its tables, and a step from each older format to the next. Everything
else here serves every kind alike. To store something new, describe it:

    class Driver(NamedTuple):
        id: str
        name: str

    DRIVERS = Table("drivers", Driver, key="id")
    CLUB = Schema("club.sqlite", b"TkCl", (DRIVERS,), upgrades=(), backup_word="club", advice="restore it")

    database = Database(folder, CLUB)
    database.create()
    with database.writing() as connection:
        DRIVERS.insert(connection, [Driver("d1", "Driver 1")])
    back_up(database, "import")
"""
