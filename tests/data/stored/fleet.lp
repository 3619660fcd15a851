Minimize
 cost: 99.5 van + 310 truck + 80.25 trailer + 100
Subject To
 load: 1.5 van + 7.5 truck + 5 trailer >= 39
 drivers: van + truck <= 6
 towing: trailer - truck <= 0
Bounds
 trailer <= 2
General
 van truck trailer
End
