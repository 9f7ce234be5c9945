import type { Action, Side } from "../engine/protocol.ts";

/** A finger that goes less far than this has tapped. */
const SWIPE_PIXELS = 24;

/** A tap or a click picks a cell, and a swipe or a drag makes a move that way. */
export function watchPointer(board: HTMLElement, act: (action: Action) => void): void {
  let down: { event: PointerEvent; cell: number | null } | undefined;
  board.onpointerdown = (event) => {
    if (event.isPrimary && event.button === 0) {
      down = { event, cell: cellAt(event) };
      // The picture under the pointer may be replaced before it is lifted.
      board.setPointerCapture(event.pointerId);
    }
  };
  board.onpointercancel = () => (down = undefined);
  board.onpointerup = (event) => {
    if (down?.event.pointerId !== event.pointerId) {
      return;
    }
    const [across, along] = [event.clientX - down.event.clientX, event.clientY - down.event.clientY];
    if (Math.hypot(across, along) >= SWIPE_PIXELS) {
      act({ swipe: { from: down.cell, to: cellAt(event), side: sideOf(across, along) } });
    } else if (down.cell !== null) {
      act({ pick: down.cell });
    }
    down = undefined;
  };
}

function cellAt({ clientX, clientY }: PointerEvent): number | null {
  const shape = document.elementFromPoint(clientX, clientY)?.closest<SVGElement>("[data-cell]");
  return shape ? Number(shape.dataset.cell) : null;
}

function sideOf(across: number, along: number): Side {
  if (Math.abs(across) > Math.abs(along)) {
    return across > 0 ? "right" : "left";
  }
  return along > 0 ? "down" : "up";
}
