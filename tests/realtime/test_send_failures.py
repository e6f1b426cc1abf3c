"""A frame that cannot be rendered or sent closes its socket, so that the client resynchronizes."""

import asyncio
from unittest.mock import AsyncMock, Mock

from realtime import subscriptions
from realtime.consumer import PageConsumer
from tests.invariants.simulated_pages import SimulatedPage


def test_consumer_closes_socket_if_send_raises():
    consumer = PageConsumer()
    consumer.subscription = Mock(page="table")
    consumer.base_send = AsyncMock(side_effect=[ValueError("Unsendable"), None])

    asyncio.run(consumer.write_frame({}))

    consumer.base_send.assert_awaited_with({"type": "websocket.close"})


def test_refresh_closes_only_subscription_whose_rendering_raises(campaign):
    failing, working = (SimulatedPage(campaign.gm, "table", {}).subscription for _index in range(2))
    failing.send, failing.send_update = Mock(), Mock(side_effect=ValueError("Unrenderable"))
    working.revision = -1

    subscriptions.refresh_subscriptions(campaign.uid, [failing, working])

    failing.send.assert_called_once_with(None)
    assert working.revision >= 0
