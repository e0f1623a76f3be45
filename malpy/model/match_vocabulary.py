"""The words of the condition language that speak of a match, and what all words mean during a placement."""

from malpy.board.tokens import Token
from malpy.conditions.logic import FALSE, TRUE, Number, Truth, any_of, are_equal, at_most, number_if
from malpy.model.match import Match
from malpy.model.moving import referee_of
from malpy.model.placement import Hands, Placement
from malpy.model.referee import Referee
from malpy.model.vocabulary import Vocabulary


class MatchVocabulary(Vocabulary):
    """For a round that has been set up. `earlier_wins` has the winners of the rounds before it."""

    placing = FALSE

    def __init__(
        self,
        referee: Referee,
        round_number: int,
        earlier_wins: tuple[Token, ...],
        following: Vocabulary | None = None,
        hands: Hands = (),
    ) -> None:
        super().__init__(referee, following=following)
        self.round, self.earlier_wins, self.hands = round_number, earlier_wins, hands

    def bananas(self, colour: Token) -> Number:
        return self.earlier_wins.count(colour) + number_if(self.won(colour), 1)

    def champion(self, colour: Token | None = None) -> Truth:
        colours = (colour,) if colour else self.now.seats
        return any_of(at_most(self.rules.bananas, self.bananas(each)) for each in colours)

    def held(self, seat: Number, colour: Token) -> Number:
        return sum(number_if(are_equal(seat, n), hand.count(colour)) for n, hand in enumerate(self.hands, 1))


class PlacementVocabulary(MatchVocabulary):
    """Until the set-up is complete, nobody has escaped, has won, is stuck or can jump."""

    placing = TRUE
    escapes = jumpers = leavers = stuck = FALSE

    def escaped(self, colour: Token) -> Number:
        return 0

    def won(self, colour: Token | None = None) -> Truth:
        return FALSE


def vocabulary_of(match: Match, following: Vocabulary | None = None) -> MatchVocabulary:
    referee, stage = referee_of(match.position, match.rules), match.stage
    if isinstance(stage, Placement):
        return PlacementVocabulary(referee, match.round_number, match.earlier_wins, following, stage.hands)
    return MatchVocabulary(referee, match.round_number, match.earlier_wins, following)
