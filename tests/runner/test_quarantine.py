from opconform.runner.quarantine import Quarantine


def test_a_compiler_that_ran_out_of_time_gets_no_more_long_cases_in_any_dtype():
    quarantine = Quarantine()
    quarantine.unrolled(regressed=False)
    assert quarantine.watches("float64")
    assert quarantine.bars("float64", ["nan"], owed=False, long=True)
    assert not quarantine.bars("float64", ["nan"], owed=False, long=False)
    assert not quarantine.bars("float64", ["nan"], owed=True, long=True)
