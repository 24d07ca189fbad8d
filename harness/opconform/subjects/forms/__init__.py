"""The other ways to write an op's call as a subject: in place, with ``out=``, and so on."""
