"""The record of a run, from which every report is rendered."""
