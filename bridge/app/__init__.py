"""The running bridge: parts that each do one job, put together in `assembly`.

All of them run on the event loop. A part knows only those above it here, and none is called back:

    Feed, Alerts, Pending    what has changed; what is wrong; what waits for the disk
    OpenMatch                the match in play, which is always the replay of what is on disk
    Timekeeper, Notices      bridge time, with its gaps; the bridge's own lines in the log
    Latch                    whether the emergency stop is on, and which stops have been released
    Switchboard, Fleet       what comes from the links; each board's events and orders
    Backups, RecordKeeper    what is written apart from the match, so that no hit waits for it
    ClubKeeper               the club in memory, which names the drivers, and each change to it
    Recorder                 stores what is pending, and then acknowledges it, scores it and tells the boards
    SensorChecks             the sensors that have been shot today
    EmergencyStop, Commands  what the referee asks for
    Countdown                the seconds before a start
    Reader, PastCommands     any match for a route, and rulings on past ones: `Readings`, in a `Worker` behind a `Room`
    Clashes, ClubDay         a campaign's clash, or the club's line-up, as the next match
    Upkeep                   updates of the boards over Wi-Fi
    ticker                   what is due by the clock

A hit goes `Fleet.received` -> `Pending.submit` -> `Recorder` -> the journal -> `Fleet.stored`, which sends the `ack` ->
`OpenMatch.add` -> `Fleet.follow`, which sends new orders. The pages and MQTT follow the `Feed` at their own pace.
"""
