"""A row that wraps, as words do. Qt has no such layout of its own."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget


class Flow(QLayout):
    def __init__(self, *widgets: QWidget, gap: int = 6) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap = gap
        self._last: QWidget | None = None
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def add_last(self, widget: QWidget) -> None:
        """Adds a widget that is aligned to the right edge."""
        self._last = widget
        self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((rect.bottom() + 1 for _, rect in self._place_items(width)), default=0)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSize(self) -> QSize:
        return QSize(1, max((item.sizeHint().height() for item in self._items), default=0))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, rect in self._place_items(area.width()):
            item.setGeometry(rect.translated(area.topLeft()))

    def _place_items(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        placed, x, y, line = [], 0, 0, self.minimumSize().height()
        for item in self._items:
            if not item.isEmpty():
                size = QSize(min(item.sizeHint().width(), width), line)
                if x and x + size.width() > width:
                    x, y = 0, y + line + 4
                x = width - size.width() if item.widget() is self._last else x
                placed.append((item, QRect(QPoint(x, y), size)))
                x += size.width() + self._gap
        return placed
