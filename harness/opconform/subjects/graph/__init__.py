"""Graphs of several ops as subjects: motifs, their variations, and the oracle for chains."""
