class Eager:
    knowledge = "face-up"

    def choose(self, view, moves):
        covering = [column.face_up[0] for column in view.columns if column.face_down]
        for move in moves:
            card, _, to = move.partition(":")
            if to == "F" or card in covering or card == view.waste_top:
                return move
        return moves[-1] if moves[-1] in ("draw", "redeal") else None
