"""The four requests of the 2013 iOS client."""
