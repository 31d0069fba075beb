from time import perf_counter


def rest(session):
    """Wait for the worker to finish all that it has been asked, and give the run's present state."""
    deadline = perf_counter() + 60
    while session.active:
        assert perf_counter() < deadline
        session.dispatcher.hand_out(perf_counter())
        session.worker.settle(0.01)
        session.poll()
    return session.run.progress and session.run.progress.checkpoint


def train(session, epochs):
    for _ in range(epochs):
        session.step()
    return rest(session)
