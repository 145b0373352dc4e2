"""The tables and figures of Kaneshiro et al., "QBT-Extended", ISMIR 2013, for any study.

Previews and excluded takes are in none of them.
"""
