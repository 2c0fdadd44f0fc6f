"""`watch` in a terminal: the referee's console, on Textual, and the spectator's scoreboard.

    Picture     what is known of the match, kept up by a `Follower` on a thread of its own
    StopKey     a STOP on its way, also on a thread of its own, so that nothing else can hold it up
    drawing     each part of the screen as lines of text. Pure
    Dialog      asks one thing at a time, in the roster's place: no dialog covers STOP, the questions or the hits
    Rulings     what each key asks and sends
    Console     the keys, and the screen
    Scoreboard  the screen of a spectator, who has no keys

Users' text reaches Textual only as a `Text` that `drawing.plain` has made, and never as a `str`, which it would read as
markup.
"""
