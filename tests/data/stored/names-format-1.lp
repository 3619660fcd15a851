\ Written by mochila, with names in format 1
\ c1: tonnes
\ c2: drivers
\ c3: a van for each lorry
\ x1: van
\ x2: big lorry
\ x3: overtime
Minimize
 value: + 120.5 x1 + 310 x2 + 15 x3 + 40 constant.one
Subject To
 c1: + 1.5 x1 + 7.5 x2 + 0.25 x3 >= 21
 c2: + 1 x1 + 1 x2 >= 2
 c2.high: + 1 x1 + 1 x2 <= 5
 c3: - 1 x1 + 1 x2 <= 0
Bounds
 1 <= x1 <= 6
 0 <= x2 <= +inf
 -2 <= x3 <= 8
 constant.one = 1
General
 x1 x2 x3
End
