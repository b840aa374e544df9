from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
# A mutant is killed by the first failure: there is no need to shrink it.
settings.register_profile(
    "mutants", settings.get_profile("seeded"), phases=[Phase.generate]
)
# `make properties` tries many more examples, and different examples in each run.
settings.register_profile(
    "long",
    settings.get_profile("seeded"),
    derandomize=False,
    max_examples=2000,
    print_blob=True,
)
settings.load_profile("seeded")
