* Written by mochila, with names in format 1
* c1: tonnes
* c2: drivers
* c3: a van for each lorry
* x1: van
* x2: big lorry
* x3: overtime
NAME          mochila
ROWS
 N  value
 G  c1
 G  c2
 L  c3
COLUMNS
    MARKER    'MARKER'                 'INTORG'
    x1        value     120.5
    x1        c1        1.5
    x1        c2        1
    x1        c3        -1
    x2        value     310
    x2        c1        7.5
    x2        c2        1
    x2        c3        1
    x3        value     15
    x3        c1        0.25
    MARKER    'MARKER'                 'INTEND'
RHS
    RHS       value     -40
    RHS       c1        21
    RHS       c2        2
    RHS       c3        0
RANGES
    RNG       c2        3
BOUNDS
 LO BND       x1        1
 UP BND       x1        6
 LO BND       x2        0
 PL BND       x2
 LO BND       x3        -2
 UP BND       x3        8
ENDATA
