from contextvars import ContextVar
from datetime import UTC, datetime

import pytest
from crewai import Agent, Crew, Memory, Task
from crewai.memory.types import MemoryRecord

from asknown.crewai import AsknownStorage
from tests.expectations import ASKED, TOLD, fail, refused, standings
from tests.scripted.crewai import Model


def memory_on(storage, model=None):
    return Memory(storage=storage, embedder=storage.embedder, llm=model or Model())


def crew_for(text, memory, model, **options):
    cook = Agent(role="Cook", goal="Plan meals", backstory="A careful cook", llm=model)
    task = Task(description=text, expected_output="An answer", agent=cook)
    return Crew(agents=[cook], tasks=[task], memory=memory, **options)


def found(storage, query, **filters):
    return [record.id for record, _ in storage.search(storage.embedder([query])[0], **filters)]


def ids(records):
    return [record.id for record in records]


@pytest.fixture
def records():
    def record(id, content, scope, day, **fields):
        created_at = datetime(2024, 5, day)
        return MemoryRecord(id=id, content=content, scope=scope, created_at=created_at, **fields)

    return [
        record("a", "Green tea\nwithout sugar", "/food/drinks", 1, categories=["taste"]),
        record("b", "Tea cakes", "/food", 2, categories=["taste", "shop"], metadata={"n": [1]}),
        record("c", "Tea cakes", "/foodbank", 3, importance=0, private=True, source="ann"),
    ]


def test_one_memory_serves_each_user_until_an_erasure(owner, hers, alice, bob):
    user, model = ContextVar("user"), Model()
    memory = memory_on(AsknownStorage(lambda: owner.narrow(user=user.get())), model)

    def prompt_for(name, text):
        user.set(name)
        crew_for(text, memory, model).kickoff()
        return model.prompts[-1]

    prompt_for(alice, TOLD)
    assert [item["origin"] for item in hers.list()["items"]] == ["agent"]
    assert TOLD in prompt_for(alice, ASKED)
    assert "cashews" not in prompt_for(bob, ASKED)
    owner.forget(scope={"user": alice})
    assert "cashews" not in prompt_for(alice, ASKED)


def test_a_streaming_crew_saves_and_recalls(hers):
    model = Model()
    memory = memory_on(AsknownStorage(hers), model)
    for text in (TOLD, ASKED):
        stream = crew_for(text, memory, model, stream=True).kickoff()
        assert [chunk.content for chunk in stream] == ["Noted, ", "thanks"]

    assert TOLD in model.prompts[-1]


# CrewAI dumps a crew as it copies it, and its own types for `memory` and `llm` do not fit that.
@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
def test_a_copied_crew_keeps_its_storage(hers):
    model = Model()
    crew = crew_for("{said}", memory_on(AsknownStorage(hers), model), model)
    crew.kickoff_for_each([{"said": TOLD}])

    assert TOLD in hers.recall(ASKED)["text"]


def test_the_crew_goes_on_in_an_outage_and_raising_fails_the_call(away, reports):
    model = Model()
    memory = memory_on(AsknownStorage(away, on_error=reports), model)

    assert crew_for(TOLD, memory, model).kickoff().raw == "Noted, thanks"
    assert {("recall", "UNAVAILABLE"), ("write", "UNAVAILABLE")} <= set(reports)
    with refused("UNAVAILABLE"):
        memory_on(AsknownStorage(away, on_error=fail)).recall(ASKED, depth="shallow")


@pytest.mark.parametrize(
    ("on_delete", "left"), [("retract", ["retracted", "superseded"]), ("erase", [])]
)
def test_forgetting_does_as_the_host_chose(hers, on_delete, left):
    memory = memory_on(AsknownStorage(hers, on_delete=on_delete))
    record = memory.remember("I am allergic to walnuts")
    memory.update(record.id, content=TOLD, scope="/moved")
    assert [match.record.content for match in memory.recall(ASKED)] == [TOLD]

    assert memory.forget(record_ids=[record.id]) == 1
    assert memory.recall(ASKED) == []
    assert standings(hers) == left


def test_records_come_back_whole_by_id_and_by_scope(hers, records):
    storage = AsknownStorage(hers)
    storage.save(records)
    info = storage.get_scope_info("/food/")

    assert [storage.get_record(id) for id in "abcd"] == [*records, None]
    assert ids(storage.list_records()) == ["c", "b", "a"]
    assert ids(storage.list_records("/food", limit=1, offset=1)) == ["a"]
    assert storage.list_scopes() == ["/food", "/foodbank"]
    assert storage.list_categories("/food") == {"taste": 2, "shop": 1}
    assert (info.record_count, info.child_scopes) == (2, ["/food/drinks"])
    assert (info.oldest_record.day, info.newest_record.day) == (1, 2)
    assert AsknownStorage(hers.narrow(project="shop")).count() == 0


def test_a_search_ranks_and_filters(hers, records):
    storage = AsknownStorage(hers)
    storage.save(records)

    assert found(storage, "green tea", limit=1) == ["a"]
    assert found(storage, "green tea", scope_prefix="/food") == ["a", "b"]
    assert found(storage, "tea", categories=["shop", "other"]) == ["b"]
    assert found(storage, "tea", metadata_filter={"n": [1]}) == ["b"]
    assert found(storage, "green tea without sugar", min_score=0.99) == ["a"]
    assert found(storage, "tea", scope_prefix="/food/drinks", min_score=0.85) == []
    assert found(AsknownStorage(hers.narrow(project="shop")), "tea") == []


@pytest.mark.parametrize(
    ("criteria", "left"),
    [
        ({"scope_prefix": "/food"}, ["c"]),
        ({"categories": ["shop"]}, ["c", "a"]),
        ({"older_than": datetime(2024, 5, 2, tzinfo=UTC)}, ["c", "b"]),
        ({"record_ids": ["a", "c"], "scope_prefix": "/food"}, ["c", "b"]),
        ({"metadata_filter": {"n": [1]}}, ["c", "a"]),
        ({"record_ids": []}, ["c", "b", "a"]),
        ({"categories": []}, ["c", "b", "a"]),
    ],
)
async def test_a_delete_takes_what_meets_all_its_criteria(hers, records, criteria, left):
    storage = AsknownStorage(hers)
    await storage.asave(records)

    assert await storage.adelete(**criteria) == len(records) - len(left)
    assert ids(storage.list_records()) == left


@pytest.mark.parametrize("on_delete", ["retract", "erase"])
def test_a_reset_leaves_other_memories_alone(hers, records, on_delete):
    hers.remember(TOLD)
    storage = AsknownStorage(hers, on_delete=on_delete)
    storage.save(records)
    memory_on(storage).reset()

    assert storage.count() == 0
    assert standings(hers) == ["current", *["retracted"] * (3 if on_delete == "retract" else 0)]


def test_crewai_takes_only_the_same_text_for_a_duplicate(hers):
    memory = memory_on(AsknownStorage(hers))
    memory.remember_many(["Room 101 is free", "Room 102 is free", "Room 101 is free"])
    memory.drain_writes()

    assert sorted(one.content for one in memory.list_records()) == [
        "Room 101 is free",
        "Room 102 is free",
    ]


@pytest.mark.parametrize("vector", [[0.1] * 1536, [0.0] * 300, [1.0] * 3])
async def test_another_embedders_vector_is_refused(hers, vector):
    with refused("INVALID_INPUT"):
        await AsknownStorage(hers).asearch(vector)
