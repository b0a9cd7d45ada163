! What happens to a command before the library's parser sees it.

[ BeforeParsing;
    DefuseWords();
    if (Deafened()) DrownCommand();
    rfalse;
];

! Library 6.12.6 reads stray memory on PUT ONE IN BOX and on a command that stops at THE. Nothing
! here is counted, so a number or a dangling THE is turned into an unknown word.
[ DefuseWords position;
    for (position = 1 : position <= parse->1 : position++)
        if (TryNumber(position) ~= -1000 || Dangles(position)) {
            WordAddress(position)->0 = '?';
            parse-->(2 * position - 1) = 0;
        }
];

[ Dangles position;
    if (WordValue(position) ~= 'the') rfalse;
    return position == parse->1 || WordValue(position + 1) == './/' or 'then';
];
