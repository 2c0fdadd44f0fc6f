"""A club between its matches: who drives what, who plays next, and who is ahead. It does no I/O.

drivers, naming      facts name a driver by id, and the name goes in on the way out
garage, spreadsheet  the tanks, as edited on the page or read from the club's own list
day, dealing         who came, who sits out, and the sides
club                 all of the above as one value, which is what is stored
battles              from that to the next match, and back
standings            sums of the results of stored matches
views                the club as JSON
"""
